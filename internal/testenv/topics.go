package testenv

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Topics returns lines that each draw on the words of one topic, named like
// "t3w7", and on a few that all topics share. Any sound model finds a word's
// neighbours in its own topic.
func Topics(lines int) string {
	r := rand.New(rand.NewPCG(7, 11))
	var text strings.Builder
	for range lines {
		topic := r.IntN(12)
		for range 4 + r.IntN(12) {
			if r.IntN(4) == 0 {
				text.WriteString([]string{"the ", "of ", "and "}[r.IntN(3)])
			} else {
				fmt.Fprintf(&text, "t%dw%d ", topic, r.IntN(1+r.IntN(30)))
			}
		}
		text.WriteString("\n")
	}
	return text.String()
}

// Spelled turns the digits of [Topics] into letters, as in "tdwh", since a trainer may take words with digits for ids.
func Spelled(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return r - '0' + 'a'
		}
		return r
	}, text)
}

// SameTopic reports whether two words of [Topics] belong together.
func SameTopic(a, b string) bool {
	topic, _, _ := strings.Cut(a, "w")
	return strings.HasPrefix(b, topic+"w")
}
