def initials(name):
    """Returns the first letter of each word, in upper case."""
