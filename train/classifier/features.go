package classifier

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/wordloom/wordloom/classify/linear"
	"github.com/wordloom/wordloom/internal/parallel"
)

// feature is a key with its count of rows, and its first place among the keys of all rows.
type feature struct {
	key, count uint32
	first      int
}

// numberFeatures gives numbers to the features that enough rows have, and drops the others from all bags.
// The frequent ones come first, so that they share the cache.
func (d *dataset) numberFeatures(ctx context.Context, bags []*linear.Bag, threads int) error {
	shardBits := bits.Len(uint(parallel.Cores(threads))) - 1
	shards := make([][]feature, 1<<shardBits)
	parallel.For(threads, len(shards), func(_, shard int) { shards[shard] = d.findFeatures(ctx, uint32(shard), shardBits) })
	if err := ctx.Err(); err != nil {
		return err
	}
	var byCount [32][]feature // those whose counts have so many leading zeros
	for _, shard := range shards {
		for _, f := range shard {
			zeros := bits.LeadingZeros32(f.count)
			byCount[zeros] = append(byCount[zeros], f)
			d.size += int(f.count)
		}
	}
	parallel.For(threads, len(byCount), func(_, zeros int) {
		slices.SortFunc(byCount[zeros], func(a, b feature) int { return cmp.Compare(a.first, b.first) })
	})
	for _, features := range byCount {
		for _, f := range features {
			d.keys = append(d.keys, f.key)
		}
	}
	index := linear.NewIndex(d.keys)
	parallel.Ranges(threads, len(bags), 256, func(_, from, to int) {
		for _, bag := range bags[from:to] {
			index.Renumber(bag)
		}
	})
	return nil
}

// findFeatures lists the features that enough rows have, of those whose keys start with the bits of a shard.
func (d *dataset) findFeatures(ctx context.Context, shard uint32, shardBits int) (features []feature) {
	var (
		index  = linear.NewIndex(nil)
		own    []int // the shard's places in a row
		before int   // the keys in earlier rows
	)
	for i := 0; i < len(d.rows) && ctx.Err() == nil; i++ {
		keys, n := d.rows[i].IDs, 0
		own = slices.Grow(own[:0], len(keys))[:len(keys)]
		for k, key := range keys {
			own[n] = k
			if key>>(32-shardBits) == shard { // needs no branch
				n++
			}
		}
		for _, k := range own[:n] {
			id := index.Add(keys[k])
			if int(id) == len(features) {
				features = append(features, feature{key: keys[k], first: before + k})
			}
			features[id].count++
		}
		before += len(keys)
	}
	return slices.DeleteFunc(features, func(f feature) bool { return int(f.count) < d.minCount })
}
