"""A challenge that a teacher sets in a link: its goal, and the checking of answers."""
