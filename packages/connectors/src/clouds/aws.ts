import type { Agent as HttpAgent } from "node:http";
import type { Agent as HttpsAgent } from "node:https";
import { UserError } from "@millrace/model";
import type { Outside } from "../outside.ts";

interface AwsClientConfig {
  region: string;
  endpoint?: string;
  credentials?: { accessKeyId: string; secretAccessKey: string; sessionToken?: string };
  requestHandler: { httpAgent: HttpAgent; httpsAgent: HttpsAgent; connectionTimeout: number; socketTimeout: number };
  defaultsMode: "standard";
  ignoreConfiguredEndpointUrls: true;
}

/** What every AWS client is made with: the environment's credentials, and the guard. `region` overrides the environment's. */
export async function awsClientConfig(outside: Outside, region?: string): Promise<AwsClientConfig> {
  const { aws } = await outside.cloud();
  const { accessKeyId, secretAccessKey, sessionToken } = aws ?? {};
  const credentials = accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined;
  // Without credentials, the SDK would look for the machine's.
  if (!aws || !(credentials || aws.useMachine)) throw new UserError("The environment has no AWS credentials.");
  const chosen = region?.trim() || aws.region || "us-east-1";
  if (!/^[a-z\d-]+$/i.test(chosen)) throw new UserError(`"${chosen}" is not a region, such as eu-west-1.`);
  // It would tell users of Node 20 about releases of the SDK that Millrace does not use.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
  return {
    region: chosen,
    endpoint: aws.endpoint,
    credentials,
    requestHandler: { ...(await outside.guard.agents()), connectionTimeout: 30_000, socketTimeout: 300_000 },
    // The machine's own settings could otherwise send the SDK to a metadata address, or to another endpoint.
    defaultsMode: "standard",
    ignoreConfiguredEndpointUrls: true,
  };
}
