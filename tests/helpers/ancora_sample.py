"""A sentence of our own in AnCora's XML, with most of what the reader has to handle."""


def _word(tag, text, lemma=None, **more):
    attributes = "".join(f' {name}="{value}"' for name, value in more.items())
    return f'<{tag} wd="{text}" lem="{lemma or text.lower()}"{attributes}/>'


_LA = f"<spec>{_word('d', 'la', 'el', pos='da0fs0')}</spec>"
# Ana Ruiz y Luis no pueden llevar a cabo la compra de la casa, que es grande, porque llegó.
SENTENCE = f"""<sentence>
<sn arg="arg0" tem="agt" func="suj" coord="yes">
  <sn><grup.nom>{_word("n", "Ana_Ruiz", postype="proper")}</grup.nom></sn>
  <conj conjunctiontype="coordinating">{_word("c", "y", postype="coordinating")}</conj>
  <sn><grup.nom>{_word("n", "Luis", postype="proper")}</grup.nom></sn>
</sn>
<neg func="mod">{_word("r", "no", pos="rn")}</neg>
<grup.verb>{_word("v", "pueden", "poder", pos="vmip3p0")}
  <infinitiu>{_word("v", "llevar_a_cabo", pos="vmn0000", lss="A21.transitive")}</infinitiu>
</grup.verb>
<sn arg="arg1" tem="pat" func="cd">{_LA}<grup.nom>{_word("n", "compra", origin="deverbal")}
  <sp arg="arg1" tem="tem" func="cn"><prep>{_word("s", "de")}</prep>
    <sn>{_LA}<grup.nom>{_word("n", "casa")}
      <S clausetype="relative">{_word("f", ",")}
        <relatiu arg="arg1" tem="tem" func="suj">{_word("p", "que", pos="pr0")}</relatiu>
        <grup.verb>{_word("v", "es", "ser", pos="vsip3s0", lss="C21.state")}</grup.verb>
        <sa arg="arg2" tem="atr" func="atr"><grup.a>{_word("a", "grande")}</grup.a></sa>
        {_word("f", ",")}
      </S></grup.nom></sn></sp></grup.nom></sn>
<S arg="argM" tem="cau" func="cc"><conj>{_word("c", "porque")}</conj>
  <sn arg="arg1" tem="tem" func="suj" elliptic="yes"/>
  <grup.verb>{_word("v", "llegó", "llegar", pos="vmis3s0", lss="B11.unaccusative")}</grup.verb>
</S>{_word("f", ".")}
</sentence>"""
FILE = f'<?xml version="1.0" encoding="UTF-8"?><article lng="es">\n{SENTENCE}\n</article>'
