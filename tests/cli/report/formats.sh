exits 0 splift report product.c
has out 'product.c:11:5: remark: loop in product replaced'
has out '   11 |     for (i = 0; i < m->n; i++) {'
has out 'part: VXDOTV, line 13'
has out '1 idiom in 1 file: 1 replaced, 0 kept'
has out 'note: matrix in CSR'
has out 'used by: MXFV, line 11'
has out 'Next:'

splift report --format=json product.c | tr -d ' \n' >json
has json '{"version":1,"idioms":[{"file":"product.c","line":11,"column":5'
has json '"function":"product","end_line":16,"concept":"MXFV"'
has json '"formulas":["y[i]='
has json '"action":"replace"'
has json '"kind":"disjoint"'

# A fingerprint survives lines that move.
splift report --format=sarif product.c >before
sed -i '1i\\' product.c
splift report --format=sarif product.c >after
has before '"startLine": 11'
has after '"startLine": 12'
has after "$(grep primaryLocationLineHash before || echo none)"

exits 0 splift explain
has out 'from VXDOTV'
exits 0 splift explain gemv
has out 'A loop like this text runs'
exits 0 splift explain mxfv
has out 'void mxfv('
has out 'test disjoint: what it writes'
