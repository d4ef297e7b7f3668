package wordloom;

import java.io.*;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.apache.hadoop.fs.*;
import org.apache.spark.ContextCleaner;
import org.apache.spark.HashPartitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.api.java.*;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.PartitionPruningRDD;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Carries out wordloom's requests in Spark's driver; see ../scheduler.go. A value's piece is a
 * broadcast. A data set is a shuffle's output, which stays on the executors' disks.
 */
public class Driver extends Thread {
  private static final int RUN = 0, PUT = 1, DROP = 2, LIST = 3, READ = 4;
  private static final int RECORD = 0, DONE = 1;
  private static final Long ROWS = Long.valueOf(-1L);

  private final String group = "wordloom-" + UUID.randomUUID();
  private final HashMap pieces = new HashMap(), datasets = new HashMap(), shuffles = new HashMap(); // by id
  private JavaSparkContext spark;
  private String program;
  private Broadcast hadoop;
  private SocketChannel requests;
  private DataInputStream in;
  private DataOutputStream out;

  /** Serves until wordloom closes its socket. rows, which may be null, has a frame's rows as JSON. */
  public void serve(JavaSparkContext spark, String socket, String program, JavaRDD rows, boolean tokens) throws IOException {
    this.spark = spark;
    this.program = program;
    hadoop = spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration()));
    int partitions = rows == null ? -1 : rows.getNumPartitions();
    if (rows != null) datasets.put(ROWS, rows.persist(StorageLevels.DISK_ONLY)); // it is read more than once
    requests = SocketChannel.open(UnixDomainSocketAddress.of(socket));
    in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(requests)));
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(requests)));
    out.writeInt(partitions);
    out.writeInt(tokens ? 1 : 0);
    out.flush();
    cancelOnClose(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
    setDaemon(true);
    start();
  }

  /** A second connection closes when wordloom ends in any way, and that must end a running stage too. */
  private void cancelOnClose(final SocketChannel lifeline) {
    Thread watcher = new Thread() {
      public void run() {
        try {
          lifeline.read(java.nio.ByteBuffer.allocate(1));
        } catch (IOException e) { // it is closed all the same
        }
        org.apache.hadoop.io.IOUtils.closeStream(lifeline);
        cancel();
      }
    };
    watcher.setDaemon(true);
    watcher.start();
  }

  void cancel() {
    if (!spark.sc().isStopped()) spark.sc().cancelJobGroupAndFutureJobs(group);
  }

  public void run() {
    spark.setJobGroup(group, "wordloom");
    try {
      while (true) {
        int kind = in.readInt();
        DataInputStream request = new DataInputStream(new ByteArrayInputStream(Task.readBytes(in)));
        byte[] content = Task.readBytes(in);
        String failure = "";
        try {
          handle(kind, request, content);
        } catch (Throwable e) {
          failure = explain(e);
        }
        send(DONE, Task.utf8(failure));
      }
    } catch (IOException e) { // wordloom has ended
    }
    org.apache.hadoop.io.IOUtils.closeStream(requests);
    if (!spark.sc().isStopped()) dropAll();
  }

  private static String explain(Throwable e) {
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      if (String.valueOf(cause.getMessage()).startsWith("a task failed: ")) return cause.getMessage();
    }
    return e.toString();
  }

  synchronized void send(int kind, byte[] content) throws IOException {
    out.writeInt(kind);
    Task.writeBytes(out, content);
    out.flush();
  }

  private void handle(int kind, DataInputStream request, byte[] content) throws IOException {
    if (kind == RUN) {
      runStage(request, content);
    } else if (kind == PUT) {
      pieces.put(Long.valueOf(request.readLong()), spark.broadcast(content));
    } else if (kind == DROP) {
      while (request.available() > 0) drop(Long.valueOf(request.readLong()));
    } else {
      Path path = new Path(new String(content, StandardCharsets.UTF_8));
      org.apache.hadoop.fs.FileSystem store = path.getFileSystem(spark.hadoopConfiguration());
      if (kind == LIST) list(store, path);
      else read(store, path, request.readLong(), (int) request.readLong());
    }
  }

  private void runStage(DataInputStream request, byte[] orders) throws IOException {
    Long id = Long.valueOf(request.readLong());
    JavaRDD input = (JavaRDD) datasets.get(Long.valueOf(request.readLong()));
    int first = (int) request.readLong(), tasks = (int) request.readLong(), outputs = (int) request.readLong();
    Task task = new Task();
    task.program = program;
    task.orders = orders;
    task.hadoop = hadoop;
    while (request.available() > 0) {
      Long piece = Long.valueOf(request.readLong());
      task.pieces.put(piece, pieces.get(piece));
    }
    input = input == null ? spark.parallelize(new ArrayList(), tasks) : slice(input, first, first + tasks);
    JavaRDD forDriver = input.mapPartitionsWithIndex(task, false);
    if (outputs > 0) { // the driver's records, whose key is -1, go to one more partition
      JavaPairRDD shuffled = JavaPairRDD.fromJavaRDD(forDriver).partitionBy(new HashPartitioner(outputs + 1));
      datasets.put(id, shuffled.values());
      shuffles.put(id, shuffled.rdd().dependencies().head());
      forDriver = slice(shuffled.rdd().toJavaRDD(), outputs, outputs + 1);
    }
    spark.sc().runJob(forDriver.rdd(), (scala.Function2) new Task.Gather(), (scala.Function2) new Forward(this), forDriver.classTag());
  }

  private static JavaRDD slice(JavaRDD all, int first, int end) {
    Task.Range range = new Task.Range();
    range.first = first;
    range.end = end;
    return PartitionPruningRDD.create(all.rdd(), range).toJavaRDD();
  }

  /** Passes on each task's records as it ends, so that they never add up in the JVM. */
  static class Forward extends scala.runtime.AbstractFunction2 {
    private final Driver driver;

    Forward(Driver driver) {
      this.driver = driver;
    }

    public Object apply(Object partition, Object records) {
      try {
        for (Object record : (List) records) driver.send(RECORD, (byte[]) record);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return scala.runtime.BoxedUnit.UNIT;
    }
  }

  private void drop(Object id) {
    Broadcast piece = (Broadcast) pieces.remove(id);
    if (piece != null) piece.destroy();
    datasets.remove(id);
    ShuffleDependency shuffle = (ShuffleDependency) shuffles.remove(id);
    if (shuffle != null && spark.sc().cleaner().isDefined()) {
      ((ContextCleaner) spark.sc().cleaner().get()).doCleanupShuffle(shuffle.shuffleId(), false);
    }
  }

  private void dropAll() {
    if (datasets.containsKey(ROWS)) ((JavaRDD) datasets.get(ROWS)).unpersist(false);
    for (Object id : pieces.keySet().toArray()) drop(id);
    for (Object id : shuffles.keySet().toArray()) drop(id);
    hadoop.destroy();
  }

  /** No shell has expanded a pattern in an address, so that is done here. */
  private void list(org.apache.hadoop.fs.FileSystem store, Path path) throws IOException {
    FileStatus[] named = store.exists(path) ? new FileStatus[] {store.getFileStatus(path)} : store.globStatus(path);
    if (named == null || named.length == 0) throw new FileNotFoundException("there is no such file or folder");
    for (FileStatus root : named) {
      String folder = root.getPath().toUri().getPath().replaceAll("/$", "");
      for (RemoteIterator files = store.listFiles(root.getPath(), true); files.hasNext(); ) {
        FileStatus file = (FileStatus) files.next();
        String within = file.getPath().toUri().getPath().substring(folder.length()).replaceAll("^/", "");
        send(RECORD, Task.utf8(file.getLen() + "\0" + file.getPath() + "\0" + within));
      }
    }
  }

  private void read(org.apache.hadoop.fs.FileSystem store, Path path, long offset, int length) throws IOException {
    byte[] content = new byte[length];
    FSDataInputStream file = store.open(path);
    try {
      file.readFully(offset, content);
    } finally {
      file.close();
    }
    send(RECORD, content);
  }
}
