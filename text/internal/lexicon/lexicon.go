// Package lexicon finds the words of a corpus in the scripts that are written
// without spaces: by a dictionary for Chinese and Japanese, and from the text
// itself for the others. It returns their costs in a table that a model carries.
// That table then cuts both the corpus and the queries, which need no dictionary.
package lexicon

import (
	"context"
	"fmt"
	"math"

	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/internal/unspaced"
	"github.com/wordloom/wordloom/text/vocab"
)

var languages = [unspaced.Scripts]string{
	unspaced.HanKana: "Chinese or Japanese", unspaced.Thai: "Thai", unspaced.Lao: "Lao", unspaced.Khmer: "Khmer", unspaced.Myanmar: "Burmese",
}

const (
	// A script is a mere trace, such as names in brackets, if the corpus has more
	// tokens than this for each of its bytes. It is not worth unpacking a dictionary.
	tokensPerTraceByte = 500
	// leastToDiscover is the bytes of distinct runs below which most words are missed.
	leastToDiscover = 200_000
	// leastToHelpList is those below which a full word list does better alone.
	leastToHelpList = 15_000

	// unknownCount is the count of a cluster that was never seen alone, and
	// unseenCount that of a listed word that the corpus lacks.
	unknownCount = 0.1
	unseenCount  = 0.01
	// leastTotal is the words that a short text counts as, or else one that it
	// has once would be as cheap as the commonest.
	leastTotal = 10_000
	// unlistedCost is added for a word that a full word list lacks.
	unlistedCost = 10
	// fragmentCost is that of a syllable that is a word once in 5,000.
	fragmentCost = 8.5
)

// learner learns one script.
type learner struct {
	script  unspaced.Script
	runs    *vocab.Vocabulary
	threads int
	// entries are the user's. They are a full list if they have most of the text's words.
	entries    []string
	listed     *vocab.Vocabulary
	isFullList bool
}

// Learn returns the lexicon of the sample, or nil if that has no run, and what
// to tell the user. entries are the words that the user has listed.
func (s *Sample) Learn(ctx context.Context, entries []string, threads int) (table *vocab.Table, notes []string, err error) {
	lexicon := unspaced.NewLexicon()
	for script := range unspaced.Scripts {
		runs := &s.runs[script]
		if runs.Len() == 0 {
			continue
		}
		table = lexicon.Table
		if s.Tokens > tokensPerTraceByte*textBytes(runs, all) {
			continue
		}
		l := learner{script: script, runs: runs, threads: threads, entries: inScript(entries, script)}
		learn := l.discover
		if script == unspaced.HanKana {
			learn = l.lookUp
		}
		note, err := learn(ctx, lexicon)
		if err != nil {
			return nil, nil, err
		}
		if note != "" {
			notes = append(notes, fmt.Sprintf("the %s text %s", languages[script], note))
		}
	}
	return table, notes, nil
}

const (
	alreadySplit = "seems to be split into words already, and stays as it is"
	tooLittle    = "is too short to learn its words from; add text, or give a word list with `user_dictionary`"
)

func inScript(entries []string, script unspaced.Script) (words []string) {
	for _, entry := range entries {
		if run, s := unspaced.FirstRun(entry); s == script && run == entry {
			words = append(words, entry)
		}
	}
	return words
}

// lookUp adds the words that the dictionaries find.
func (l *learner) lookUp(ctx context.Context, lexicon unspaced.Lexicon) (note string, err error) {
	dictionaries, err := chooseDictionaries(l.runs)
	if err != nil {
		return "", err
	}
	found, err := countWords(ctx, l.runs, l.threads, dictionaries.newSplitter)
	if err != nil {
		return "", err
	}
	if l.isAlreadySplit(found, true) {
		return alreadySplit, nil
	}
	l.addWords(lexicon, &found.words, math.MaxFloat32)
	if !dictionaries.isMostlyJapanese {
		dictionaries.chinese().offerCommon(lexicon)
	}
	lexicon.KeepWhole(l.script, l.entries)
	return "", nil
}

// discover makes a first cut of the runs, and cuts them again by the counts that
// this gives and the user's entries. It adds the words of the second cut.
func (l *learner) discover(ctx context.Context, lexicon unspaced.Lexicon) (note string, err error) {
	found, err := l.cutFirst(ctx)
	if err != nil {
		return "", err
	}
	draft := unspaced.NewLexicon()
	l.addDiscovered(draft, &found.words)
	if found, err = l.countBy(ctx, draft); err != nil {
		return "", err
	}
	if l.isAlreadySplit(found, l.isFullList) {
		return alreadySplit, nil
	}
	l.addDiscovered(lexicon, &found.words)
	if len(l.runs.Text) < leastToDiscover && !l.isFullList {
		return tooLittle, nil
	}
	return "", nil
}

// cutFirst cuts by autonomy, or a very short text by a full list. It also finds out whether the list is full.
func (l *learner) cutFirst(ctx context.Context) (*tally, error) {
	l.listed = vocab.Of(l.entries...)
	if len(l.entries) > 0 {
		found, err := l.countBy(ctx, l.entriesAlone())
		l.isFullList = share(&found.words, l.isListed) > 0.5
		if err != nil || l.isFullList && len(l.runs.Text) < leastToHelpList {
			return found, err
		}
	}
	ngrams, err := countNgrams(ctx, l.runs)
	if err != nil {
		return nil, err
	}
	return l.countBy(ctx, ngrams.autonomies(l.script))
}

func (l *learner) countBy(ctx context.Context, lexicon unspaced.Lexicon) (*tally, error) {
	return countWords(ctx, l.runs, l.threads, func() splitter { return lexicon.Split })
}

// entriesAlone returns a lexicon that cuts a run into the fewest entries.
func (l *learner) entriesAlone() unspaced.Lexicon {
	lexicon := unspaced.NewLexicon()
	lexicon.Enable(l.script, unlistedCost, unlistedCost)
	for _, entry := range l.entries {
		lexicon.Offer(entry, 1)
	}
	return lexicon
}

func (l *learner) isListed(word string) bool {
	_, listed := l.listed.ID(word)
	return listed
}

// addDiscovered adds counted words and the user's entries. A few entries are names
// never to cut. A full list also has compounds, which the counts may cut into their parts.
func (l *learner) addDiscovered(lexicon unspaced.Lexicon, words *vocab.Vocabulary) {
	fragment := float32(fragmentCost)
	if l.isFullList && words.Total() < leastTotal { // too few to tell which listed syllables are rare
		fragment = math.MaxFloat32
	}
	l.addWords(lexicon, words, fragment)
	if !l.isFullList {
		lexicon.KeepWhole(l.script, l.entries)
		return
	}
	unseen := cost(unseenCount, words.Total())
	for _, entry := range l.entries {
		lexicon.Offer(entry, unseen)
	}
}

func (l *learner) addWords(lexicon unspaced.Lexicon, words *vocab.Vocabulary, fragment float32) {
	total := words.Total()
	lexicon.Enable(l.script, cost(unknownCount, total), fragment)
	for id, count := range words.Counts {
		word := raw.String(words.Bytes(id))
		wordCost := cost(float64(count), total)
		if l.isFullList && !l.isListed(word) {
			wordCost += unlistedCost
		}
		lexicon.Offer(word, wordCost)
	}
}

// cost is −ln(count / total).
func cost(count float64, total uint64) float32 {
	return float32(math.Log(float64(max(total, leastTotal)) / count))
}

// longShare returns how much of the text is in runs of more than some clusters.
func (l *learner) longShare(clusters int) float64 {
	var bounds []int32
	return share(l.runs, func(run string) bool {
		bounds = unspaced.AppendBounds(bounds[:0], run)
		return len(bounds)-1 > clusters
	})
}

// isAlreadySplit goes by the lengths of the runs, which a list of short phrases has too.
// So if the words were found by a dictionary, most runs must also be one word.
func (l *learner) isAlreadySplit(found *tally, byDictionary bool) bool {
	if byDictionary && float64(found.uncut) < 0.7*float64(l.runs.Total()) {
		return false
	}
	return l.longShare(longestWord) < 0.1 && (byDictionary || l.longShare(longestWord/2) < 0.5)
}
