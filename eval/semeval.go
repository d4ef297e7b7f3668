package eval

import (
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/fileio"
)

// relation is one category of SemEval-2012 Task 2. A word pair is written "a:b".
type relation struct {
	name       string
	prototypes []string
	gold       map[string]float64
	questions  []question
}

// question is four pairs, with the votes for each as most and as least typical.
type question struct {
	pairs       [4]string
	most, least [4]int
}

type relations []relation

// score follows Mikolov, Yih and Zweig (2013): a pair c:d scores the mean over
// the prototypes a:b of cos(b − a + c, d), on unit vectors.
func (set relations) score(_ context.Context, s *subject) ([]Score, error) {
	return set.scoreRatings(func(r relation) (map[string]float64, error) {
		units := func(pair string) ([][]float32, error) {
			a, b, _ := strings.Cut(fold(pair), ":")
			vectors, err := s.vectors(a, b)
			for _, v := range vectors {
				embedding.Normalize(v)
			}
			return vectors, err
		}
		var prototypes [][][]float32
		for _, pair := range r.prototypes {
			ab, err := units(pair)
			if err != nil {
				return nil, err
			}
			if ab != nil {
				prototypes = append(prototypes, ab)
			}
		}
		ratings := map[string]float64{}
		guess := make([]float32, s.model.Dim())
		for pair := range r.gold {
			cd, err := units(pair)
			if err != nil {
				return nil, err
			}
			for i := 0; cd != nil && i < len(prototypes); i++ {
				for k := range guess {
					guess[k] = prototypes[i][1][k] - prototypes[i][0][k] + cd[0][k]
				}
				ratings[pair] += embedding.Cosine(guess, cd[1]) / float64(len(prototypes))
			}
		}
		return ratings, nil
	})
}

// scoreRatings averages Spearman and MaxDiff over the relations. A pair without
// a rating comes last.
func (set relations) scoreRatings(rate func(relation) (map[string]float64, error)) ([]Score, error) {
	scores := []Score{{Metric: Spearman, Value: new(0.0)}, {Metric: MaxDiff, Value: new(0.0)}}
	for _, r := range set {
		ratings, err := rate(r)
		if err != nil {
			return nil, err
		}
		rating := func(pair string) float64 {
			if x, ok := ratings[pair]; ok {
				return x
			}
			return math.Inf(-1)
		}
		var ours, gold []float64
		for _, pair := range slices.Sorted(maps.Keys(r.gold)) {
			ours, gold = append(ours, rating(pair)), append(gold, r.gold[pair])
		}
		rho, _ := spearman(ours, gold)
		for k, value := range []float64{rho, r.maxDiff(rating)} {
			s := &scores[k]
			part := Score{Metric: s.Metric, Value: &value, Answered: len(ratings), Total: len(r.gold)}
			*s.Value += value / float64(len(set))
			s.Answered, s.Total, s.Sections = s.Answered+part.Answered, s.Total+part.Total, append(s.Sections, Section{r.name, part})
		}
	}
	if scores[0].Answered == 0 {
		scores[0].Value, scores[1].Value = nil, nil
	}
	return scores, nil
}

// maxDiff answers each question with the highest and the lowest rated pair. An
// answer is right if no other got more votes.
func (r relation) maxDiff(rating func(pair string) float64) float64 {
	right := 0
	for _, q := range r.questions {
		most, least := 0, 0
		for i, pair := range q.pairs {
			if rating(pair) > rating(q.pairs[most]) {
				most = i
			}
			if rating(pair) < rating(q.pairs[least]) {
				least = i
			}
		}
		if q.most[most] == slices.Max(q.most[:]) {
			right++
		}
		if q.least[least] == slices.Max(q.least[:]) {
			right++
		}
	}
	return float64(right) / float64(2*len(r.questions))
}

const (
	semEvalData = "SemEval-2012-Complete-Data-Package"
	semEvalGold = "SemEval-2012-Gold-Ratings"
)

// loadSemEval reads the test relations from the folder that holds the task's packages.
func loadSemEval(dir string) (relations, error) {
	goldDir := filepath.Join(dir, semEvalGold, "Testing")
	entries, err := os.ReadDir(goldDir)
	if err != nil {
		return nil, fmt.Errorf("%w; SemEval-2012 needs both %s and %s in one folder", err, semEvalData, semEvalGold)
	}
	var set relations
	for _, entry := range entries {
		name, ok := strings.CutPrefix(strings.TrimSuffix(entry.Name(), ".txt"), "GoldRatings-")
		if !ok {
			continue
		}
		phase := func(kind string) string {
			return filepath.Join(dir, semEvalData, "Testing", kind, kind+"-"+name+".txt")
		}
		r := relation{name: name}
		if r.gold, err = readRatings(filepath.Join(goldDir, entry.Name())); err != nil {
			return nil, err
		}
		if r.prototypes, err = readPrototypes(phase("Phase1Questions")); err != nil {
			return nil, err
		}
		if r.questions, err = readQuestions(phase("Phase2Answers")); err != nil {
			return nil, err
		}
		set = append(set, r)
	}
	if len(set) == 0 {
		return nil, fmt.Errorf("%s holds no GoldRatings files; unpack the package again", goldDir)
	}
	return set, nil
}

// eachRecord calls read with each line that is neither blank nor a comment.
// The file must have at least one that read takes.
func eachRecord(path string, read func(line string) (taken, ok bool)) error {
	lines, err := fileio.ReadLines(path)
	if err != nil {
		return err
	}
	found := false
	for i, line := range lines {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		taken, ok := read(line)
		if found = found || taken; !ok {
			return fmt.Errorf("%s: line %d is not as SemEval-2012 published it; unpack the package again", path, i+1)
		}
	}
	if !found {
		return fmt.Errorf("%s has no word pairs; unpack the package again", path)
	}
	return nil
}

func readRatings(path string) (map[string]float64, error) {
	ratings := map[string]float64{}
	return ratings, eachRecord(path, func(line string) (bool, bool) {
		number, pair, _ := strings.Cut(line, " ")
		rating, err := strconv.ParseFloat(number, 64)
		ratings[strings.Trim(pair, ` "`)] = rating
		return true, err == nil && strings.Contains(pair, ":")
	})
}

var prototype = regexp.MustCompile(`\w[\w-]*: ?\w[\w-]*`)

// readPrototypes takes the pairs under "Consider the following word pairs:". A
// few lines hold two, or have a space after the colon.
func readPrototypes(path string) (pairs []string, err error) {
	listing := false
	err = eachRecord(path, func(line string) (bool, bool) {
		if listing = listing && !strings.HasPrefix(line, "What "); listing {
			for _, pair := range prototype.FindAllString(line, -1) {
				pairs = append(pairs, strings.ReplaceAll(pair, " ", ""))
			}
		}
		listing = listing || strings.HasPrefix(line, "Consider ")
		return len(pairs) > 0, true
	})
	return pairs, err
}

func readQuestions(path string) (questions []question, err error) {
	index := map[[4]string]int{}
	err = eachRecord(path, func(line string) (bool, bool) {
		fields := strings.Split(strings.ReplaceAll(line, `"`, ""), "\t")
		if len(fields) < 6 {
			return false, false
		}
		pairs := [4]string(fields)
		if _, seen := index[pairs]; !seen {
			index[pairs], questions = len(questions), append(questions, question{pairs: pairs})
		}
		q := &questions[index[pairs]]
		for k, votes := range []*[4]int{&q.least, &q.most} {
			if i := slices.Index(pairs[:], fields[4+k]); i >= 0 { // a few are blank
				votes[i]++
			}
		}
		return true, true
	})
	return questions, err
}
