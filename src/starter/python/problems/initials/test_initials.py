import unittest

from initials import initials


class TestInitials(unittest.TestCase):
    def test_three_words(self) -> None:
        self.assertEqual(initials("random access memory"), "RAM")

    def test_one_word(self) -> None:
        self.assertEqual(initials("Python"), "P")

    def test_extra_spaces(self) -> None:
        self.assertEqual(initials("operating  system"), "OS")

    def test_no_words(self) -> None:
        self.assertEqual(initials(""), "")
