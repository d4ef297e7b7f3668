package tokenize

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

func TestEachVersionKeepsItsRules(t *testing.T) {
	var first, current Tokenizer
	testenv.Check(t, json.Unmarshal([]byte(`{"kind":"words"}`), &first))
	testenv.Check(t, first.GobDecode(testenv.Must(first.Clone().GobEncode())(t)))
	testenv.Check(t, json.Unmarshal(testenv.Must(json.Marshal(Tokenizer{Kind: Words}))(t), &current))
	for _, c := range []struct{ text, first, current string }{
		{"see https://a.org/x?y=1, (www.b.org) awww.no", "see https a.org x y 1 www.b.org awww.no", "see awww.no"},
		{"링크http://a.org/b에서", "링크http a.org b에서", "링크 에서"},
		{`one\ntwo\r\n\tthree`, "one ntwo r n tthree", "one two three"},
		{`C:\Users\nina $\nabla$`, "c users nina nabla", "c users nina nabla"},
		{`if i<p and j>q <td nowrap class=x>`, "if i q", "if i p and j q"},
		{"Işık IŞIK İSTANBUL Ilık INDIA Iaşi ŞI", "işık işik istanbul ilık india iaşi şi", "ışık ışık istanbul ılık india iaşi şi"},
		{"كتـــاب كِتَابٌ ﻛﺘﺎﺏ ـــ שָׁלוֹם", "كتـــاب كِتَابٌ ﻛﺘﺎﺏ ـــ שָׁלוֹם", "كتاب كتاب كتاب שלום"},
		{"ＧＰＵ ３．５ ｶﾞｲﾄﾞ ﬁne x²", "ｇｐｕ ３．５ ｶﾞｲﾄﾞ ﬁne x ²", "gpu 3.5 ガイド fine x ²"},
		{"▶️ ⬆️up ▶ ❤️ ❤ ⬛", "up ❤ ❤", "▶️ ⬆️ up ❤ ❤ ⬛"},
	} {
		if got := strings.Join(first.Tokens(c.text), " "); got != c.first {
			t.Errorf("the first rules read %q as %q, want %q", c.text, got, c.first)
		}
		if got := strings.Join(current.Tokens(c.text), " "); got != c.current {
			t.Errorf("the current rules read %q as %q, want %q", c.text, got, c.current)
		}
	}
	if err := json.Unmarshal([]byte(`{"rules":99}`), &current); err == nil {
		t.Error("rules of a later version were accepted")
	}
}

func TestAStopPhraseDropsOnlyItself(t *testing.T) {
	tokenizer := Tokenizer{Kind: Words}
	if n := tokenizer.Stop("안 하면", "So-called", "그리고", "!!", " "); n != 3 {
		t.Errorf("%d stop entries are usable, want 3", n)
	}
	if n := tokenizer.Keep("C++", "\u00ad", ""); n != 1 {
		t.Errorf("%d kept entries are usable, want 1", n)
	}
	clone := tokenizer.Clone()
	got := strings.Join(clone.Tokens("방 안 좋다 그리고 안 하면 so so-called 안. 하면"), " ")
	if want := "방 안 좋다 so 안 하면"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
