import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** Starts a name node and a data node in one folder, and copies another into them. */
void main(String[] folders) throws Exception {
  var conf = new Configuration();
  conf.set("dfs.blocksize", "1m"); // so that small files have several blocks too
  var store = new MiniDFSCluster.Builder(conf, new File(folders[0])).build().getFileSystem();
  var copy = store.makeQualified(new Path("/corpus"));
  store.copyFromLocalFile(new Path(new File(folders[1]).toURI()), copy);
  System.out.println(copy);
  Thread.currentThread().join();
}
