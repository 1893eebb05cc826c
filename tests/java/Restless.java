/** The zoo and its deadlocks stand still, while their objects keep being moved. */
public class Restless {
    public static void main(String[] args) throws Throwable {
        Zoo.warmUp();
        Zoo.startWaiters();
        Zoo.settle();
        Zoo.startLockers();
        Cycles.ring("ring", new Object(), new java.util.concurrent.locks.ReentrantLock());
        Thread.sleep(200);
        Zoo.settle();
        Zoo.start("busy churning", Runners::churn);
        Thread.sleep(200);
        Idle.main(null);
    }
}
