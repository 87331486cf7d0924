"""The course: lessons written in Markdown, their pages, and the checks of what they say."""
