. "$ROOT/tests/dense/inputs/prelude.sh"
keeps_its_bits clusters.c 'by independent clusters' -DREAL=double -DLARGEST=200
splift report --format=json "$ROOT/tests/dense/inputs/clusters.c" -- -DREAL=double -DLARGEST=200 | tr -d ' \n' >report
has report '"clusters":{"basis":[[8]],"count":8}'
has report '"clusters":{"basis":[[2,0],[0,3]],"count":6}'
has report '"clusters":{"basis":[[1,1]],"count":null}'
has report '"conflict":{"between":[{"array":"x","offset":[0],"writes":true},{"array":"x","offset":[-3],"writes":false}],"basis":[[3]]}'
