#include "cli/clusters.h"

static json_t *vector_record(const int64_t *vector, int length)
{
    json_t *record = json_array();
    for (int i = 0; i < length; i++)
        json_array_append_new(record, json_integer(vector[i]));
    return record;
}

static json_t *basis_record(const Lattice *lattice)
{
    json_t *record = json_array();
    for (int i = 0; i < lattice->rank; i++)
        json_array_append_new(record, vector_record(lattice->basis[i], lattice->dimension));
    return record;
}

static json_t *classes_record(const Lattice *lattice)
{
    int64_t count = coset_count(lattice);
    return json_pack("{so so}", "basis", basis_record(lattice), "count",
                     count ? json_integer(count) : json_null());
}

static json_t *reference_record(const Reference *reference)
{
    return json_pack("{so* so sb}", "array", json_text(reference->place->array), "offset",
                     vector_record(reference->offset, reference->rank), "writes", reference->writes);
}

void add_clusters_record(json_t *record, const Clusters *clusters)
{
    json_t *alignment = classes_record(&clusters->alignment), *arrays = json_array();
    FOR_ITEMS (const Reference, reference, clusters->references) {
        json_t *array = reference_record(reference);
        Lattice shifts = aligned_part(clusters, reference);
        json_object_set_new(array, "basis", basis_record(&shifts));
        json_array_append_new(arrays, array);
    }
    json_object_set_new(alignment, "arrays", arrays);
    json_object_set_new(record, "clusters", classes_record(&clusters->dependences));
    json_object_set_new(record, "alignment", alignment);
    if (clusters->conflict[0])
        json_object_set_new(record, "conflict",
                            json_pack("{s[oo] so}", "between", reference_record(clusters->conflict[0]),
                                      reference_record(clusters->conflict[1]), "basis",
                                      basis_record(&clusters->distances)));
}
