from collections import deque


class Waitlist:
    def __init__(self) -> None:
        self.tickets: deque[int] = deque()

    def join(self, ticket: int) -> None:
        self.tickets.append(ticket)

    def serve(self) -> int:
        return self.tickets.popleft()

    def at(self, place: int) -> int:
        return self.tickets[place]

    def size(self) -> int:
        return len(self.tickets)
