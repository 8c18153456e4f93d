class Waitlist:
    def __init__(self):
        self.ring = [None] * 4
        self.front = 0
        self.count = 0

    def join(self, ticket):
        if self.count == len(self.ring):
            self.ring += [None] * self.count
        self.ring[(self.front + self.count) % len(self.ring)] = ticket
        self.count += 1

    def serve(self):
        ticket = self.at(0)
        self.front = (self.front + 1) % len(self.ring)
        self.count -= 1
        return ticket

    def at(self, place):
        if place >= self.count:
            raise IndexError(place)
        return self.ring[(self.front + place) % len(self.ring)]

    def __len__(self):
        return self.count
