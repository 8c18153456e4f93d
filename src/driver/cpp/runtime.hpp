// Turns values into the types that a C++ program asks for, and back. Containers are known by what
// they can do, so few headers are needed. A type that nothing here fits fails to compile.
// The code that includes this names the fields of nodes, in the macros that start with LEASTCASE_.
#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "leastcase-runtime.h"

namespace leastcase {

// For each of the program's own structures, a specialization has `read` and `write`.
template <class T> struct Record;

template <class T> concept Linked = requires(T node) { node->LEASTCASE_LIST_VALUE; node->LEASTCASE_NEXT; };
template <class T> concept Tree = requires(T node) { node->LEASTCASE_TREE_VALUE; node->LEASTCASE_LEFT; node->LEASTCASE_RIGHT; };
template <class T> concept Text = std::is_convertible_v<const T &, std::string_view>;
template <class T> concept Optional = requires(T own) { own.has_value(); *own; };
template <class T> concept Range = requires(T own) { own.begin(); own.end(); };
template <class T> concept Tuple = requires { std::tuple_size<T>::value; };
template <class T> concept Set = requires { typename T::key_type; };
template <class T> concept Map = requires { typename T::mapped_type; };

template <class T> T read(const leastcase_value &value);

template <class T> T *keep(T *pointer) {
    LEASTCASE_KEEP(pointer);
    return pointer;
}

// An argument or a result. Where leaks are looked for it is never destroyed, since it may hold plain
// pointers, and who should free those is not known.
template <class T> struct Kept {
    union { T value; };
    template <class Make> explicit Kept(Make make) : value(make()) {}
#ifdef LEASTCASE_CHECKED
    ~Kept() { leastcase_keep(this, sizeof *this); }
#else
    ~Kept() { value.~T(); }
#endif
};
template <class Make> Kept(Make make) -> Kept<decltype(make())>;

// Tells the runtime how to destroy objects like this one.
template <class T> void *adopt(T *object) {
#ifdef LEASTCASE_CHECKED
    if constexpr (requires { delete object; }) leastcase_destroy = [](void *own) { delete static_cast<T *>(own); };
#endif
    return object;
}

// `Pointer` is a plain or a smart one.
template <class Pointer, class Held> Pointer make_node(Held held) {
    using Node = std::remove_cvref_t<decltype(*std::declval<Pointer>())>;
    if constexpr (std::is_default_constructible_v<Node>) return Pointer(leastcase::keep(new Node()));
    else if constexpr (requires { Node{held}; }) return Pointer(leastcase::keep(new Node{held}));
    else if constexpr (requires { Node{held, nullptr}; }) return Pointer(leastcase::keep(new Node{held, nullptr}));
    else return Pointer(leastcase::keep(new Node{held, nullptr, nullptr}));
}

template <class T> T read_tree(const leastcase_value &value) {
    if (value.tag == 'z') return nullptr;
    auto held = read<decltype(std::declval<T>()->LEASTCASE_TREE_VALUE)>(value.items[0]);
    T node = make_node<T>(held);
    node->LEASTCASE_TREE_VALUE = held;
    node->LEASTCASE_LEFT = read_tree<T>(value.items[1]);
    node->LEASTCASE_RIGHT = read_tree<T>(value.items[2]);
    return node;
}

template <class T> T read_linked(const leastcase_value &value) {
    T head = nullptr;
    for (int i = value.count - 1; i >= 0; i--) {
        auto held = read<decltype(head->LEASTCASE_LIST_VALUE)>(value.items[i]);
        T node = make_node<T>(held);
        node->LEASTCASE_LIST_VALUE = held;
        node->LEASTCASE_NEXT = std::move(head);
        head = std::move(node);
    }
    return head;
}

template <class T> T read_number(const leastcase_value &value) {
    T number{};
    if constexpr (std::is_floating_point_v<T>) number = static_cast<T>(value.decimal);
    else LEASTCASE_SET_INTEGER(number, value);
    leastcase_require(value.tag == 'i' || value.tag == 'b' || value.tag == (std::is_floating_point_v<T> ? 'f' : 'c'));
    return number;
}

// Notes a misfit unless the value has one of these tags, and then gives the value or an empty one.
inline const leastcase_value &expect(const leastcase_value &value, std::string_view tags, int count = -1) {
    static leastcase_value blanks[8], empty = {'z', 0, 0, 0, 0, "", 0, blanks};
    bool fits = tags.find(value.tag) != tags.npos && (count < 0 || count == value.count);
    leastcase_require(fits);
    return fits ? value : empty;
}

template <class T> T read_range(const leastcase_value &given) {
    T all{};
    if constexpr (Tuple<T>) {
        const leastcase_value &value = expect(given, "[(", static_cast<int>(all.size()));
        for (int i = 0; i < value.count; i++) all[i] = read<typename T::value_type>(value.items[i]);
    } else if constexpr (Map<T>) {
        const leastcase_value &value = expect(given, ":");
        for (int i = 0; i < value.count; i++) all.insert(read<std::pair<typename T::key_type, typename T::mapped_type>>(value.items[i]));
    } else {
        if constexpr (std::is_same_v<typename T::value_type, char> && !Set<T>) {
            if (given.tag == 's') return T(given.text, given.text + given.count);
        }
        const leastcase_value &value = expect(given, Set<T> ? "{" : "[({");
        for (int i = 0; i < value.count; i++) all.insert(all.end(), read<typename T::value_type>(value.items[i]));
    }
    return all;
}

template <class T, std::size_t... Index> T read_tuple(const leastcase_value &given, std::index_sequence<Index...>) {
    const leastcase_value &value = expect(given, "(", sizeof...(Index));
    return T{read<std::tuple_element_t<Index, T>>(value.items[Index])...};
}

template <class T> T read(const leastcase_value &value) {
    if constexpr (std::is_arithmetic_v<T>) return read_number<T>(value);
    else if constexpr (std::is_same_v<T, char *>) return value.tag == 'z' ? nullptr : leastcase_string(&value);
    else if constexpr (Text<T>) return T(expect(value, "s").text, expect(value, "s").count);
    else if constexpr (Tree<T>) return read_tree<T>(expect(value, "^z"));
    else if constexpr (Linked<T>) return read_linked<T>(expect(value, ">z"));
    else if constexpr (Optional<T>) return value.tag == 'z' ? T() : T(read<typename T::value_type>(value));
    else if constexpr (Range<T>) return read_range<T>(value);
    else if constexpr (Tuple<T>) return read_tuple<T>(value, std::make_index_sequence<std::tuple_size_v<T>>());
    else if constexpr (std::is_pointer_v<T>) {
        const leastcase_value &list = expect(value, "[({");
        T items = leastcase::keep(new std::remove_pointer_t<T>[list.count]);
        for (int i = 0; i < list.count; i++) items[i] = read<std::remove_pointer_t<T>>(list.items[i]);
        return items;
    } else return Record<T>::read(value);
}

template <class T> void write(const T &value, int depth = 0) {
    if (!leastcase_may_nest(depth)) return;
    if constexpr (std::is_same_v<T, bool> || requires { value.flip(); static_cast<bool>(value); }) leastcase_put_count('b', static_cast<bool>(value));
    else if constexpr (std::is_same_v<T, char>) leastcase_put_count('c', static_cast<unsigned char>(value));
    else if constexpr (std::is_floating_point_v<T>) leastcase_put_decimal(static_cast<double>(value));
    else if constexpr (std::is_integral_v<T>) leastcase_put_integer(value < 0, static_cast<unsigned long long>(value));
    else if constexpr (std::is_convertible_v<T, const char *>) leastcase_put_string('s', value);
    else if constexpr (Text<T>) leastcase_put_bytes('s', value.data(), static_cast<long long>(value.size()));
    else if constexpr (Tree<T>) {
        leastcase_put_word(value ? "^" : "z");
        if (!value) return;
        leastcase::write(value->LEASTCASE_TREE_VALUE, depth + 1);
        leastcase::write(value->LEASTCASE_LEFT, depth + 1);
        leastcase::write(value->LEASTCASE_RIGHT, depth + 1);
    } else if constexpr (Linked<T>) {
        long long nodes = 0;
        for (const T *node = &value; *node && leastcase_may_follow(nodes++); node = &(*node)->LEASTCASE_NEXT) {
            leastcase_put_word(">");
            leastcase::write((*node)->LEASTCASE_LIST_VALUE, depth + 1);
        }
        leastcase_put_word("z");
    } else if constexpr (Optional<T>) {
        if (value) leastcase::write(*value, depth);
        else leastcase_put_word("z");
    } else if constexpr (Range<T>) {
        long long count = 0;
        for (auto at = value.begin(); at != value.end(); ++at) count++;
        leastcase_put_count(Map<T> ? ':' : Set<T> ? '{' : '[', count);
        for (const auto &item : value) {
            if constexpr (Map<T>) leastcase::write(item.first, depth + 1), leastcase::write(item.second, depth + 1);
            else leastcase::write(item, depth + 1);
        }
    } else if constexpr (Tuple<T>) {
        leastcase_put_count('(', std::tuple_size_v<T>);
        std::apply([&](const auto &...parts) { (leastcase::write(parts, depth + 1), ...); }, value);
    } else Record<T>::write(value, depth);
}

// An array that is a pointer, with its length, or with its rows and its columns.
template <class T, class... More> void write_array(const T *items, long long count, More... more) {
    if (count < 0 || (count > 0 && !items)) return leastcase_put_word("z");
    leastcase_put_count('[', count);
    for (long long i = 0; i < count; i++) {
        if constexpr (sizeof...(more) > 0) leastcase::write_array(items[i], more...);
        else leastcase::write(items[i]);
    }
}

// A function that should have returned something, and is `void`, has returned none.
template <class Call, class Use> void with_result(Call call, Use use) {
    if constexpr (std::is_void_v<decltype(call())>) call(), leastcase_put_word("z");
    else if constexpr (std::is_reference_v<decltype(call())>) {
        const auto &result = call();
        use(*leastcase::keep(__builtin_addressof(result)));
    } else use(Kept(call).value);
}

template <class Call> void write_result(Call call) {
    leastcase::with_result(call, [](const auto &result) { leastcase::write(result); });
}

template <class Call> void skip_result(Call call) {
    leastcase::with_result(call, [](const auto &) { leastcase_put_word("z"); });
}

inline void report_error(const char *names, const char *message) {
    leastcase_start_line("e");
    for (const char *text : {names, message, ""}) leastcase_put_string('s', text);
}

// Says what was thrown. It is called while that is being handled.
inline void report_error() {
    try {
        throw;
    } catch (const std::bad_alloc &) {
        throw;
    } catch (const std::out_of_range &error) {
        report_error("std::out_of_range", error.what());
    } catch (const std::invalid_argument &error) {
        report_error("std::invalid_argument", error.what());
    } catch (const std::domain_error &error) {
        report_error("std::domain_error", error.what());
    } catch (const std::length_error &error) {
        report_error("std::length_error", error.what());
    } catch (const std::underflow_error &error) {
        report_error("std::underflow_error", error.what());
    } catch (const std::overflow_error &error) {
        report_error("std::overflow_error", error.what());
    } catch (const std::exception &error) {
        report_error("std::exception", error.what());
    } catch (const char *message) {
        report_error("std::exception", keep(message));
    } catch (const void *thrown) {
        keep(thrown);
        report_error("std::exception", "");
    } catch (...) {
        report_error("std::exception", "");
    }
}

}  // namespace leastcase
