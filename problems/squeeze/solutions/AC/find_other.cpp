// A run ends at the first letter that differs, or with the word.
#include <string>

std::string squeeze(const std::string &word) {
    std::string result;
    for (std::size_t start = 0, end; start < word.size(); start = end) {
        end = word.find_first_not_of(word[start], start);
        if (end == std::string::npos) end = word.size();
        result += word[start];
        if (end - start > 1) result += std::to_string(end - start);
    }
    return result;
}
