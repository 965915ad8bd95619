"""Save the audio and video that an account itself has put into an article."""
