"""What a maintainer runs. README.md lists them."""
