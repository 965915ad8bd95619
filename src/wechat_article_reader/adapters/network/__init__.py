"""All that leaves this machine: article and image requests, and summary calls."""

from ...startup import skip_httpx_command_line

skip_httpx_command_line()
