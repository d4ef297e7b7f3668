package korean

import (
	"context"

	"github.com/wordloom/wordloom/text/vocab"
)

// The first version of learning stays for checkpoints of version 1. They hold no
// lexicon, only a hash of the split corpus, so resuming one must learn the same
// splits again. Whatever changes [Learn] must leave [LearnByFirstRules] as it is.

// version is that of the grammar and of learning.
type version int

const (
	firstVersion version = iota + 1
	currentVersion
)

// added returns a list, unless v is the first version, which lacks its entries.
func (v version) added(list string) string {
	if v == firstVersion {
		return ""
	}
	return list
}

const (
	firstRounds  = 4
	firstNounCap = 8
)

var firstBarredTails = [classes]string{
	noun: `들:2 아들:9 캔들:9 핸들:9 번들:9 샌들:9 에서 에게 까지 부터 으로 마다 만큼 처럼 로서 로써 한테 에는 했 됐 하였 되었 하는:2 되는:2
		하고:2 되고:2 하게:2 하여 이다:2 이라:2 된:2 적인 하다 하지:2 라고:2 인지:2 에 누에:9`,
	verb: "하:2 해:2 했:2 한:2 할:2 함:2 합:2 되:2 된:2 될:2 됨:2 됩:2 됐:2 돼:2 시키:2 시켰:2 시킨:2 시켜:2 하였:2 었 았 겠 입:2 였:2 이:2 인:2 는 에 하다 하네 하고",
}

// LearnByFirstRules is [Learn] as the tokenizer's first rules had it. Its lexicon restores no spaces.
func LearnByFirstRules(ctx context.Context, words *vocab.Vocabulary) (*Lexicon, error) {
	l := newLearner(firstVersion, firstBarredTails, firstNounCap)
	l.estimateEndings() // from no candidates, which only rounds the grammar's chances
	l.listCandidates(words)
	if err := l.learnStems(ctx, firstRounds); err != nil {
		return nil, err
	}
	l.indexSyllables()
	return l.Lexicon, nil
}
