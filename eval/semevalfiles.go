package eval

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/internal/fileio"
)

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
