package cluster

// Rows is the ID of the data set that a scheduler was given, such as a Spark
// DataFrame. Its records are JSON Lines, in order.
const Rows ID = -1

// Frame describes that data set.
type Frame struct {
	Partitions int
	// Tokens says that a row is one column, which holds a list of tokens.
	Tokens bool
}

// RowsOf returns the data set of a frame.
func RowsOf(f *Frame) Dataset { return Dataset{id: Rows, records: make([]int, f.Partitions)} }
