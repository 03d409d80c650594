"""These modules lay invented text over the scenes of photos and video frames, so that questions have decoys."""
