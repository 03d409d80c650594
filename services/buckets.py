"""This module creates the S3 bucket that a dataset is to live in."""

from botocore.exceptions import BotoCoreError

from hopweave.errors import DatasetError
from hopweave.services.store import filesystem, is_local

_DEFAULT_REGIONS = (None, "us-east-1", "aws-global")
"""S3 wants the region of a new bucket named, but refuses the name of its first region."""


def ensure_bucket(out: str) -> None:
    """Creates the bucket of `out` unless it exists, in which case the keys need no right to create one."""
    if is_local(out):
        return
    files, bucket = filesystem(out), out.removeprefix("s3://").partition("/")[0]
    try:
        if not files.exists(bucket):
            region = files.s3.meta.region_name
            place = {} if region in _DEFAULT_REGIONS else {"CreateBucketConfiguration": {"LocationConstraint": region}}
            files.call_s3("create_bucket", Bucket=bucket, **place)
    except (OSError, ValueError, BotoCoreError) as error:
        raise DatasetError(
            f"out: the bucket {bucket} can be neither found nor created ({error}); "
            "check AWS_ENDPOINT_URL, AWS_REGION, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
        ) from None
