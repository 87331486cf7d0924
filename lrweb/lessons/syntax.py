"""What a lesson's text adds to Markdown."""

import re

CLAIM = re.compile(r"\[(?P<words>[^][]+)\]\{(?P<check>[^.{}][^{}]*)\}")
"""`[0.41]{loss}`: words for the reader, and the expression that tests hold them to."""

TINT = re.compile(r"\[(?P<words>[^][]+)\]\{\.(?P<colour>[\w-]+)\}")
"""`[hired]{.positive}`: words in the colour that the plots give to the same thing."""

TRY = re.compile(r"\[(?P<words>[^][]+)\]\(try:(?P<piece>[^)\s]*)\)")
"""`[Double the rate](try:rate=0.6)`: a piece of a link, on top of the lesson's settings."""

LINK = re.compile(r"\[(?P<words>[^][]+)\]\((?P<target>[^)\s]*)\)")
"""A link of any kind."""

FIGURE = re.compile(r"(?<![\w^.])([-−]?\d+(?:,\d{3})*(?:\.(\d+))?)(\\?%)?", re.ASCII)
"""A number as it is written: its digits, its decimals and any percent sign."""

LESSON = re.compile(r"\]\(lesson:(?P<name>[\w-]+)\)")
"""`[scaling](lesson:scaling)`: a link to another lesson."""

CITED = re.compile(r"#(?=\]\(lesson:(?P<name>[\w-]+)\))")
"""`[lesson #](lesson:scaling)`: that lesson's number."""

RULE = re.compile(r"(?<=rule=)@(?P<name>\w+)")
"""`rule=@average`, in a piece of a link: an update rule from the lesson's `[rules]`."""
