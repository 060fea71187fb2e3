"""Line mode: the whole game as plain sentences, for screen readers and pipes."""
