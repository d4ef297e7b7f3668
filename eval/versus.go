package eval

import (
	"math"

	"github.com/wordloom/wordloom/internal/stats"
)

// Versus tells how a score differs from the first model's, on the items that both answer.
type Versus struct {
	Difference float64 `json:"difference"`
	// Interval is its 95% interval, had other items of the kind been drawn.
	Interval []float64 `json:"interval"`
	// P is the chance of so large a difference between two equally good models, and Significant says that it is below 5%.
	P           float64 `json:"p_value"`
	Significant bool    `json:"significant"`
}

// VersusOf compares the accuracies of two models, by whether each was right on each of the same
// questions. It returns nil if those are too few, or differ in number.
func VersusOf(first, second []bool) *Versus {
	if len(first) != len(second) {
		return nil
	}
	var a, b sheet
	for i := range first {
		a.items, b.items = append(a.items, judged(true, first[i], "")), append(b.items, judged(true, second[i], ""))
	}
	return b.versus(a)
}

// item is a model's result on one question of a set.
type item struct {
	answered bool
	// value is what is averaged, or else correlated with rating.
	value, rating float64
	// topic, if set, is the same for questions that tend to be right or wrong together.
	topic string
}

// sheet is the items behind a score, in the order of the set.
type sheet struct {
	items      []item
	correlated bool
}

// A jackknife leaves out one of at most maxGroups groups at a time, and needs minGroups.
const minGroups, maxGroups = 5, 100

// versus compares two sheets of one set, or returns nil if too few items are answered
// in both. The standard error is that of a paired jackknife over groups of whole topics.
func (s sheet) versus(first sheet) *Versus {
	groupOf, groups := s.groups(first)
	if groups < minGroups {
		return nil
	}
	differenceWithout := func(group int) float64 { return s.scoreWithout(groupOf, group) - first.scoreWithout(groupOf, group) }
	partial := make([]float64, groups)
	for group := range partial {
		partial[group] = differenceWithout(group)
	}
	standardError := stats.Deviation(partial) * float64(groups-1) / math.Sqrt(float64(groups))
	v := &Versus{Difference: differenceWithout(groups), P: 1}
	v.Interval = stats.Interval(v.Difference, standardError, groups-1)
	if v.Difference != 0 {
		v.P = stats.Tails(v.Difference/standardError, groups-1)
	}
	v.Significant = v.P < 0.05
	return v
}

// groups gives each item a group, or −1 unless both sheets answer it.
func (s sheet) groups(other sheet) (groupOf []int, groups int) {
	numbers, topics := map[string]int{}, 0
	for i, it := range s.items {
		if !it.answered || !other.items[i].answered {
			groupOf = append(groupOf, -1)
			continue
		}
		if _, seen := numbers[it.topic]; !seen || it.topic == "" {
			numbers[it.topic] = topics
			topics++
		}
		groupOf = append(groupOf, numbers[it.topic]%maxGroups)
	}
	return groupOf, min(topics, maxGroups)
}

func (s sheet) scoreWithout(groupOf []int, group int) float64 {
	var values, ratings []float64
	for i, it := range s.items {
		if groupOf[i] >= 0 && groupOf[i] != group {
			values, ratings = append(values, it.value), append(ratings, it.rating)
		}
	}
	if !s.correlated {
		return stats.Mean(values)
	}
	rho, _ := spearman(values, ratings) // 0 for a constant
	return rho
}

// judged is an item that is right or wrong.
func judged(answered, right bool, topic string) item {
	it := item{answered: answered, topic: topic}
	if right {
		it.value = 1
	}
	return it
}
