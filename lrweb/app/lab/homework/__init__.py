"""Homework in the Lab: setting a task, working on one, and checking the answers."""
