"""Every operation, once. The commands, the app and the MCP server reach the engine through these modules alone.

They are split by what they import: `status` and `views` are light, and are all that a first frame or a listing needs.
"""
