# Source text, file names and profiles stay text.
name='<b>a&b".c'
sed 's|real s = 0;|& /* </pre><script>alert(1)</script> caf\xe9 */|' product.c >"$name"
printf '%s\n' '{"file": "../src/<b>a&b\".c", "line": 11, "calls": 3, "fast": 2, "original": 1, "seconds": 0.25}' \
    '{"file": "<b>a&b\".c", "line": 11, "calls": 1, "fast": 1, "seconds": 1, "why": "<img src=x>"}' \
    '{"file": "other.c", "line": 11, "calls": 9}' >profile
splift report --format=html --profile profile "$name" >page
iconv -f utf-8 -t utf-8 page >/dev/null
for markup in '<script' '<img' '<b>a&' '://'; do lacks page "$markup"; done
has page '&lt;/pre&gt;&lt;script&gt;'
has page '1.25 s, 3 of 4 calls fast; otherwise: &lt;img'
has page '<b title="the dot product'
splift report --format=sarif "$name" >sarif
has sarif '"uri": "%3Cb%3Ea%26b%22.c"'
