"""What the gateway, ingest and jobs share as processes: settings, HTTP plumbing, and lifetime."""
