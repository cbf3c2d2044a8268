"""For users' test suites: the pytest plugin, and `assert_matches`."""
