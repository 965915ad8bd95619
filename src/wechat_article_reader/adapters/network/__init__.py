"""All that leaves this machine: article and image requests, and summary calls."""
