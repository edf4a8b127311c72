"""A day's news in five minutes: what it holds, its forms, and sending it."""
