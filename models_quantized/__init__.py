"""The int8 networks, their manifest, and the engines that run them."""
