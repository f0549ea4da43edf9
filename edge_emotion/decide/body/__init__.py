"""The optional body signals: pulse and skin temperature."""
