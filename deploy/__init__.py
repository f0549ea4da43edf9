"""The logic of flash.sh. It runs before anything is installed, on the standard library alone."""
