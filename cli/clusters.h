/* The report's record of a nest's clusters. */
#pragma once

#include "cli/json.h"
#include "speculate/dense/clusters.h"

void add_clusters_record(json_t *record, const Clusters *clusters);
