package eval

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/lazy"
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

// eachLine calls read with each line that is neither blank nor a comment. read
// reports whether the line is well formed.
func eachLine(path string, read func(line string) bool) error {
	lines, err := fileio.ReadLines(path)
	if err != nil {
		return err
	}
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if !read(line) {
			return fmt.Errorf("%s: line %d is not as SemEval-2012 published it; unpack the package again", path, i+1)
		}
	}
	return nil
}

func errNoPairs(path string) error {
	return fmt.Errorf("%s has no word pairs; unpack the package again", path)
}

// readRatings reads lines of a number and a quoted pair.
func readRatings(path string) (map[string]float64, error) {
	ratings := map[string]float64{}
	err := eachLine(path, func(line string) bool {
		number, pair, _ := strings.Cut(line, " ")
		rating, err := strconv.ParseFloat(number, 64)
		ratings[strings.Trim(pair, ` "`)] = rating
		return err == nil && strings.Contains(pair, ":")
	})
	if err == nil && len(ratings) == 0 {
		return nil, errNoPairs(path)
	}
	return ratings, err
}

var prototype = lazy.Regexp(`\w[\w-]*: ?\w[\w-]*`)

// readPrototypes takes the pairs between the lines that start with "Consider" and
// "What". A few lines hold two, or have a space after the colon.
func readPrototypes(path string) (pairs []string, err error) {
	inList := false
	err = eachLine(path, func(line string) bool {
		switch {
		case strings.HasPrefix(line, "Consider "):
			inList = true
		case strings.HasPrefix(line, "What "):
			inList = false
		case inList:
			for _, pair := range prototype().FindAllString(line, -1) {
				pairs = append(pairs, strings.ReplaceAll(pair, " ", ""))
			}
		}
		return true
	})
	if err == nil && len(pairs) == 0 {
		return nil, errNoPairs(path)
	}
	return pairs, err
}

// readQuestions counts votes. A line is one person's answer: four pairs, and then
// the least and the most typical of them, which a few left blank.
func readQuestions(path string) (questions []question, err error) {
	index := map[[4]string]int{}
	err = eachLine(path, func(line string) bool {
		fields := strings.Split(strings.ReplaceAll(line, `"`, ""), "\t")
		if len(fields) < 6 {
			return false
		}
		pairs, least, most := [4]string(fields), fields[4], fields[5]
		if _, seen := index[pairs]; !seen {
			index[pairs] = len(questions)
			questions = append(questions, question{pairs: pairs})
		}
		q := &questions[index[pairs]]
		if i := slices.Index(pairs[:], least); i >= 0 {
			q.least[i]++
		}
		if i := slices.Index(pairs[:], most); i >= 0 {
			q.most[i]++
		}
		return true
	})
	if err == nil && len(questions) == 0 {
		return nil, errNoPairs(path)
	}
	return questions, err
}
