import { awsClientConfig } from "../clouds/aws.ts";
import type { Outside } from "../outside.ts";
import { sending } from "./failure.ts";

interface Metrics {
  region?: string;
  namespace: string;
  metrics: readonly { name: string; value: number }[];
}

export function publishMetrics(
  outside: Outside,
  { region, namespace, metrics }: Metrics,
  abortSignal?: AbortSignal,
): Promise<void> {
  return sending(outside, "Publishing to CloudWatch", abortSignal, async () => {
    const { CloudWatch } = await import("@aws-sdk/client-cloudwatch");
    const MetricData = metrics.map(({ name, value }) => ({ MetricName: name, Value: value }));
    const client = new CloudWatch(await awsClientConfig(outside, region));
    await client.putMetricData({ Namespace: namespace, MetricData }, { abortSignal });
  });
}
