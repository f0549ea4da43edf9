"""Hardware and operating system: cameras, I2C sensors, LEDs, buzzer and button."""
