"""Solr."""

from synet.engines.lucene import check_term
from synet.engines.solr.collection import connect
from synet.engines.solr.rules import CLOUD_BYTES, fit_file, write_file
from synet.engines.target import Target
from synet.formats.entries import SIGNATURE

SOLR = Target(
    render=write_file,
    ending=".txt",
    mark=SIGNATURE,
    check=check_term,
    fit=fit_file,
    options=("max_bytes", "boosts"),
    weighs=lambda draft: draft.boosts,
    usual_bytes=(CLOUD_BYTES, "SolrCloud"),
    connect=connect,
)
