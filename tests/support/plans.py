def paths_by_segment(checkout, *options):
    path_of = {chunk["chunk_id"]: chunk["path"] for chunk in checkout.json("chunks")["chunks"]}
    segments = checkout.json("fullread", "plan", *options)["segments"]
    return [{path_of[chunk_id] for chunk_id in segment["chunk_ids"]} for segment in segments]


def planned_paths(checkout, *options):
    return set().union(*paths_by_segment(checkout, *options))
