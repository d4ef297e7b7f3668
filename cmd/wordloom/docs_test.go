//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/korean"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/thesaurus"
)

// docFiles returns small stand-ins for the files that the docs name.
func docFiles(t *testing.T) map[string]string {
	var hangul, clicks strings.Builder
	nouns, particles := strings.Fields("피아노 바다 학교 나무 사과 노래 영화"), strings.Fields("를 가 는 에서 와 의 도 로")
	for i := range 2000 {
		fmt.Fprintf(&hangul, "%s%s %s%s 있다\n", nouns[i%7], particles[i%8], nouns[i/7%7], particles[i/8%8])
		fmt.Fprintf(&clicks, "u%d,i%d,2024-01-01 10:%02d\n", i%40, i*i%31, i/40)
	}
	text := testenv.Topics(6000) + strings.Repeat("the president of bank king queen man woman cat dog guitar apple monday\n", 20)
	pairs := "cat,dog,8\nking,queen,9\nbank,dog,1\nman,guitar,2\n"
	return map[string]string{
		"corpus.txt": text, "new.txt": text, "train.txt": text[len(text)-9000:], "test.txt": text[:900], "texts/a.txt": text, "ko.txt": text + hangul.String(),
		"reviews.csv": testenv.Must(korean.EUCKR.NewEncoder().String("review\n" + hangul.String()))(t), "clicks.csv": "user,item,time\n" + clicks.String(),
		"chat.txt": "[민수] [오후 3:02] 저녁 뭐 먹을까\n", "phone.txt": "2024년 3월 1일 오후 3:02, 민수 : 좋아\n", "baskets.csv": strings.Repeat("tea,whole milk,jam\njam,rice\n", 20),
		"rated.csv": ratedReviews(300), "checked.csv": ratedReviews(40), "unrated.csv": ratedReviews(900),
		"questions.csv": "title,tags\n" + strings.Repeat("how to store bread,bread storage\nfrying eggs,eggs\n", 10),
		"posts.csv":     "id,text\n1,the cat and the dog\n2,^^\n",
		"products.csv":  "item,title,tags,price\ni1,Tent,camping,120\ni9,Camping stove,camping,15\n", "in-stock.txt": "i1\ni9\n",
		"sentences.csv": "a,b,rating\nthe cat and dog,the king and queen,2\nthe cat and dog,the dog and man,4\n",
		"ko-en.csv":     "cat,cat\nking,king\n바다,bank\n", "lists.txt": "x: king\ny: queen cat\na: t1w1\nb: t2w1\n",
		"wordsim353.csv": pairs, "my-sets/pairs.csv": pairs, "questions-words.txt": "man king woman queen\n", "synonyms.csv": "cat,dog\n",
	}
}

func ratedReviews(rows int) string {
	table := "id,review,label\n"
	for i := range rows {
		table += fmt.Sprintf("%d,film %d is %s\n", i, i%50, []string{"wonderful,good", "dull,bad"}[i%2])
	}
	return table
}

func TestTheDocsCommandsRun(t *testing.T) {
	blocks, commands := regexp.MustCompile("(?s)```(sh|console)\n.*?```"), regexp.MustCompile(`(?m)^(?:\$ )?(wordloom .*?)(?: +# .*)?$`)
	files := docFiles(t)
	for _, page := range append(testenv.Must(filepath.Glob("../../docs/*.md"))(t), "../../README.md") {
		text := strings.Join(blocks.FindAllString(string(testenv.Must(os.ReadFile(page))(t)), -1), "\n")
		if filepath.Base(page) == "benchmarks.md" || !commands.MatchString(text) {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			if _, err := thesaurus.Open(""); err != nil && strings.Contains(text, "thesaurus") {
				testenv.Missing(t, "WordNet's files")
			}
			dir := t.TempDir()
			for name, content := range files {
				testenv.WriteFile(t, dir, name, content)
			}
			script := []string{
				"wordloom train skipgram corpus.txt --dim 20 --epochs 1 -o wiki.wl", "wordloom convert wiki.wl glove.6B.100d.txt --to glove",
				"for name in a.wl b.wl b.bin c.bin 1990s.wl 2020s.wl shop.wl old.wl; do cp wiki.wl $name; done",
			}
			for _, match := range commands.FindAllStringSubmatch(text, -1) {
				line := strings.NewReplacer("CORPUS...", "corpus.txt", "--runs 10", "--runs 2").Replace(match[1])
				if strings.Contains(line, "explore") || strings.Contains(line, "wordloom serve") || strings.Contains(line, "--spark") { // their packages test them
					line += " --help"
				}
				script = append(script, line)
			}
			for _, line := range script {
				cmd := exec.Command("sh", "-c", line)
				cmd.Dir = dir
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%s", line, err, out)
				}
			}
		})
	}
}
