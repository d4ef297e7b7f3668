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
		eojeols := l.AppendEojeols(nil, word)
		if e := eojeols[0]; len(eojeols) != 1 || e.Stem != c[0] || l.HasNoun(e) != (c[2] != "") {
			t.Errorf("%s is %v, want %q", word, eojeols, c)
		}
	}
}

// parse writes a word with a space between eojeols, and + before an ending.
func parse(l *Lexicon, word string) string {
	var eojeols []string
	for _, e := range l.AppendEojeols(nil, word) {
		eojeols = append(eojeols, strings.TrimSuffix(e.Stem+"+"+e.Ending, "+"))
	}
	return strings.Join(eojeols, " ")
}

func TestFrequentVerbsSplit(t *testing.T) {
	text := "시작을 사용을 " + strings.Repeat("시작했다 시작했다가 시작했다는 시작했다고 사용한다 사용한다는 사용한다고 사용한다면 시작합니다 시작합니까 ", 500)
	l := testenv.Must(Learn(t.Context(), count(text)))(t)
	if got := parse(l, "시작합니다"); got != "시작+합니다" {
		t.Errorf("got %s", got)
	}
	if got := parse(l, "시작했다") + " " + parse(l, "사용한다"); got != "시작+했다 사용+한다" {
		t.Errorf("got %s", got)
	}
}

func TestMissingSpaces(t *testing.T) {
	text := strings.Repeat(`오늘 오늘 오늘은 오늘의 저녁에 저녁을 저녁이 동네 동네가 동네를 공원에서 공원을 공원이 너무 너무 너무 정말
		연기 연기가 연기를 좋다 좋고 좋았다 좋은 정보를 정보가 기술을 기술이 정보기술을 정보기술이 정보기술의 `, 20) + "너무좋다 너무좋고 너무좋았다"
	l := testenv.Must(Learn(t.Context(), count(text)))(t)
	for word, want := range map[string]string{
		"연기너무": "연기 너무", "오늘저녁에동네공원에서": "오늘 저녁+에 동네 공원+에서", "너무좋다": "너무 좋+다",
		"정보기술을": "정보기술+을", "카자흐스탄에서": "카자흐스탄+에서", "2024오늘": "2024오늘",
		strings.Repeat("연기가너무좋다", 500): strings.TrimSpace(strings.Repeat("연기+가 너무 좋+다 ", 500)),
	} {
		if got := parse(l, word); got != want {
			t.Errorf("got %.40s, want %.40s", got, want)
		}
	}
}

func TestANewCompoundKeepsItsLastPart(t *testing.T) {
	text := strings.Repeat("철도 철도를 철도가 철도의 철도는 산악 산악을 산악의 도시를 도시가 도시도 도시철도를 도시철도의 학교도 학교를 ", 20)
	l := testenv.Must(Learn(t.Context(), count(text)))(t)
	if got := parse(l, "산악철도"); strings.Contains(got, "+") {
		t.Errorf("got %s", got)
	}
}

func TestIsAlreadySplit(t *testing.T) {
	for text, want := range map[string]bool{
		"최고 바다 체크인 가을 마을 김고은":                  true,
		"사과 를 먹 었 다 학교 에서 는 책 을 읽 는다":          true,
		"사과 를 먹었다 책 을 학교 에 두었다 집 에 가고 물 을 산 에": true,
		"나는 학생이다":     false,
		"사과를 사과":      false,
		"서울 에서 책을 샀다": false,
	} {
		for _, copies := range []int{1, 5} {
			if got := IsAlreadySplit(count(strings.Repeat(text+" ", copies))); got != want {
				t.Errorf("%d times %q: got %v", copies, text, got)
			}
		}
	}
}

func TestDetachLaughs(t *testing.T) {
	for text, want := range map[string]string{
		"아닌뎈ㅋㅋ": "아닌데ㅋㅋㅋ", "좋닿ㅎ웃기넼ㅋ": "좋다ㅎㅎ웃기네ㅋㅋ", "부엌ㅋㅋ": "부엌ㅋㅋ", "좋ㅎㅎ": "좋ㅎㅎ", "놓ㅋ": "놓ㅋ", "짱ㅋ\xff": "짱ㅋ\xff",
	} {
		if got := DetachLaughs(text); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}
