"""One module for each rule. pytest collects them through its `python_files` setting."""
