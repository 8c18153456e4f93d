#include <stdlib.h>

typedef struct node {
    int ticket;
    struct node *next;
} Node;

typedef struct {
    Node *front, *back;
    size_t count;
} Waitlist;

static Node *node_new(int ticket) {
    Node *node = calloc(1, sizeof *node);
    node->ticket = ticket;
    return node;
}

void waitlist_init(Waitlist *list) {
    *list = (Waitlist){NULL, NULL, 0};
}

void waitlist_join(Waitlist *list, int ticket) {
    Node *node = node_new(ticket);
    *(list->count++ ? &list->back->next : &list->front) = node;
    list->back = node;
}

int waitlist_serve(Waitlist *list) {
    Node *node = list->front;
    int ticket = node->ticket;
    list->front = node->next;
    list->count--;
    free(node);
    return ticket;
}

int waitlist_at(const Waitlist *list, int place) {
    Node *node = list->front;
    while (place--) node = node->next;
    return node->ticket;
}

size_t waitlist_size(const Waitlist *list) {
    return list->count;
}
