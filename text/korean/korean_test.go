package korean

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/vocab"
)

func count(text string) *vocab.Vocabulary { return vocab.Of(strings.Fields(text)...) }

var apples = count(strings.Repeat("사과를 먹다 ", 4) + strings.Repeat("사과가 좋다 사과 먹다 사람이 좋다 ", 2))

func TestGoldenScores(t *testing.T) {
	scores := map[string]WordScore{}
	for _, s := range Score(apples, 1) {
		scores[s.Word] = s
	}
	for word, want := range map[string]float64{"사과": 0.8, "사과를": 0.632456, "사람": 0.2, "사람이": 0.447214, "먹다": 1} {
		if got := scores[word].Forward.Cohesion; math.Abs(got-want) > 1e-6 {
			t.Errorf("the cohesion of %s is %v, want %v", word, got, want)
		}
	}
	if e := scores["사과"].Forward; math.Abs(e.Entropy-1.039721) > 1e-6 || e.Variety != 3 || e.Count != 8 {
		t.Errorf("사과: %+v", e)
	}
	if e := scores["먹다"].Backward; e != (Edge{Count: 6, Cohesion: 0.6, Variety: 1}) {
		t.Errorf("먹다, backward: %+v", e)
	}
}

func TestSplittingByScores(t *testing.T) {
	cohesions := Cohesions(apples, false)
	for word, want := range map[string]string{"사과를": "사과", "사과도": "사과", "사람이": "사람이", "바나나": "바나나"} {
		if got := word[:SplitBest(cohesions, word)]; got != want {
			t.Errorf("%s starts with %s, want %s", word, got, want)
		}
	}
	scores := &vocab.Table{Width: 1}
	for word, score := range map[string]float32{"파스": 0.3, "파스타": 0.7, "좋아요": 0.2, "좋아": 0.5} {
		scores.Put(word)[0] = score
	}
	if got := SplitMaxScore(nil, scores, "난파스타가좋아요"); !slices.Equal(got, []string{"난", "파스타", "가", "좋아", "요"}) {
		t.Errorf("got %q", got)
	}
}

func TestLexicon(t *testing.T) {
	l := testenv.Must(Learn(t.Context(), count(strings.Repeat(`밥을 밥이 밥은 밥 국가를 국가가 국가의 국가 고양이가 고양이를 고양이 학교에 학교를 학교에서
		사람이 사람을 사람들이 사람들을 먹었다 먹는다 먹고 먹을 먹어서 공부를 공부했다 정보를 정보가 기술을 기술이 정보기술 매우 바로 `, 3))))(t)
	for _, c := range [][3]string{ // a word's stem, ending and noun
		{"밥", "을", "밥"}, {"국가", "", "국가"}, {"고양이", "", "고양이"}, {"학교", "에서는", "학교"}, {"사람", "들에게", "사람"},
		{"공부", "하였다", "공부"}, {"먹", "었지만", ""}, {"먹", "을", ""}, {"갔", "습니다", ""}, {"바로", "", ""}, {"에서", "", ""},
		{"정보기술", "", "정보기술"}, {"임베딩", "을", "임베딩"}, {"gpu", "에서", ""},
	} {
		word := c[0] + c[1]
		if stem, noun := word[:l.Split(word)], l.Noun(word); stem != c[0] || noun != c[2] {
			t.Errorf("%s has the stem %q and the noun %q, want %q", word, stem, noun, c)
		}
	}
}
