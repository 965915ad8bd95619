"""The MCP server: a thin front over Reader."""

import os

# fastmcp reads these when it is imported. Left alone, it would read a stranger's ./.env and look online for updates.
os.environ.update(FASTMCP_ENV_FILE=os.devnull, FASTMCP_CHECK_FOR_UPDATES="off", FASTMCP_TELEMETRY_MODE="off")
